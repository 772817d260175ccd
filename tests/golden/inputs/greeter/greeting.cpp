// These macros would show where and when it was compiled.
extern "C" const char *greeting() { return WORD " " __FILE__ " " __DATE__ " " __TIME__; }
