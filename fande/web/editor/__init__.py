"""The board editor. The browser keeps the position's text, and the server makes each change to it."""
