"""What each task of `cli.tasks` does. A module is imported only when its task runs."""
