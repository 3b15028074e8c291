"""What is kept in files: the journal, game records, evidence, calibration and settings."""
