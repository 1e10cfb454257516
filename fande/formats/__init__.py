"""What users write and keep: orders, end sheets and game records."""
