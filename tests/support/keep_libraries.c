/* For the program under sanitizers. Once Mesa's driver is unloaded, all that its globals held looks leaked,
 * and by no library that could be named. */
int keep_library(void *handle) __asm__("dlclose");

int keep_library(void *handle) {
    (void)handle;
    return 0;
}
