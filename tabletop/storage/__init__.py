"""What is kept in files: the journal of games with its backups, and the pictures of verdicts."""
