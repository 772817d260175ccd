#define NV_STAND_IN "the core header"
