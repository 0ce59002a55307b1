"""From a file to passages of prose and mathematics."""
