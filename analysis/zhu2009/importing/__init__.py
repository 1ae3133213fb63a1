"""What the 2009 experiment reads besides logs: tables of answers, entry forms, and supplied values of R."""
