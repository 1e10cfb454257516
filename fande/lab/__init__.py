"""The set-up lab: matches, comparing set-ups, and searching for better ones."""
