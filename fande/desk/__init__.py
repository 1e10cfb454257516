"""The judge's desk: scoring what is handed in, and running a tournament."""
