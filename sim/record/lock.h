/* One run at a time in a folder. The system drops the lock when its process ends, however that does. */
#ifndef PT_LOCK_H
#define PT_LOCK_H

#include "sim/record/folder.h"

/* `file` is -1 while no lock is held. */
bool pt_lock_folder(const char *folder, int *file, pt_error *error);
void pt_unlock_folder(const char *folder, int file);

#endif
