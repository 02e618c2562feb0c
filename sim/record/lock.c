/* One run at a time in a folder. The system drops the lock when its process ends, however that does. */
#include "sim/record/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* A run that ended just now has removed the file, and a lock on that would guard nothing. */
static bool is_still_named(int file, const char *path) {
    struct stat held;
    struct stat named;
    return fstat(file, &held) == 0 && stat(path, &named) == 0 && held.st_ino == named.st_ino;
}

/* The file is opened for writing, since NFS shares only such locks between machines. */
bool pt_lock_folder(const char *folder, int *lock_file, pt_error *error) {
    const pt_path path = pt_path_in(folder, PT_LOCK_FILE);
    const int file = open(path.text, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0)
        return pt_cannot_write(folder, error);
    /* Some cluster file systems are mounted without locks, and runs must work there too. */
    if ((flock(file, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) && is_still_named(file, path.text)) {
        *lock_file = file;
        return true;
    }
    close(file);
    return PT_FAIL(error, PT_BAD_INPUT,
                   "%s is in use by another run; wait for that, or choose another folder", folder);
}

void pt_unlock_folder(const char *folder, int lock_file) {
    struct stat held;
    if (lock_file < 0)
        return;
    if (fstat(lock_file, &held) == 0 && held.st_size == 0) /* one with content is the user's */
        unlink(pt_path_in(folder, PT_LOCK_FILE).text);
    close(lock_file);
}
