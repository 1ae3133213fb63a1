"""From a description of a study and its findings to pages, a manuscript and a preregistration."""
