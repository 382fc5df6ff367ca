/* Built once as a plug-in that holds the static library, and once, with HOST, as the program that unloads it. */
#include <dlfcn.h>
#include <pthread.h>
#include <ttcensus.h>

#ifdef HOST
static void *use_and_unload(void *path) {
    void *plugin = dlopen(path, RTLD_NOW);
    ((void (*)(void))dlsym(plugin, "work"))();
    dlclose(plugin);
    return NULL;
}

int main(int argc, char **argv) {
    pthread_t thread;
    return pthread_create(&thread, NULL, use_and_unload, argv[argc - 1]) != 0 || pthread_join(thread, NULL) != 0;
}
#else
void work(void) {
    ttc_record(ttc_key_of(0, "f", "g", 1), 1);
}
#endif
