/*
 * PostgreSQL 18 includes this header if it was configured against an old glibc, as conda-forge's is.
 * Newer ones have dropped it.
 */
#include <locale.h>
