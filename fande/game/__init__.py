"""The referee at work: the sequence of play, the decisions that it asks and the events that it tells."""
