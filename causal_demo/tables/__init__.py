"""From files and tables to a validated study."""
