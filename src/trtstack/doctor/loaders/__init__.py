"""Works out which files a program would load, by the rules of Linux and of Windows."""
