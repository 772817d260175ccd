#define NV_PARSER_STAND_IN "the parser's header"
