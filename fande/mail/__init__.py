"""Play by mail, with dice that nobody has to trust."""
