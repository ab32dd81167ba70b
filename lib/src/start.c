/* What a shared object needs of the start files, which cmake/flags.cmake leaves out: the handle
 * under which atexit files its functions, as a coverage build's, and their run at unloading. */
void __cxa_finalize(void *handle);
void *__dso_handle = &__dso_handle;

__attribute__((destructor)) static void unload(void) { __cxa_finalize(__dso_handle); }
