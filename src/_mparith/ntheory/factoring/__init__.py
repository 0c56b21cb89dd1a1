"""Which method of factoring to use, and when; and long runs. Start at `search`."""
