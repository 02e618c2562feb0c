/* An OpenGL context with no display, through EGL. */
#include "render/errors.h"
#include "render/painter.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <sys/mman.h>
#include <unistd.h>

#define MOST_DEVICES 64

/* Of address space, for Mesa's compiler and for the stacks and heaps of the threads that it starts. */
#define DRIVER_MEGABYTES 400
#define MEGABYTES_A_CORE 150
#define MOST_CORES_USED 32

/* Under ulimit -v, Mesa crashes where an allocation fails. */
static bool check_address_space(pt_error *error) {
    const long cores = sysconf(_SC_NPROCESSORS_ONLN);
    const long megabytes =
        DRIVER_MEGABYTES + MEGABYTES_A_CORE * (cores < MOST_CORES_USED ? cores : MOST_CORES_USED);
    const size_t bytes = (size_t)megabytes * 1000000;
    void *space = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (space == MAP_FAILED)
        return PT_FAIL(error, PT_FAILED,
                       "out of main memory: OpenGL needs about %ld MB more than the run, which ulimit -v "
                       "does not allow; raise that, or draw no pictures",
                       megabytes);
    munmap(space, bytes);
    return true;
}

static bool start_on(EGLDeviceEXT device, pt_offscreen *offscreen) {
    static const EGLint wanted[] = {EGL_CONTEXT_MAJOR_VERSION,
                                    3,
                                    EGL_CONTEXT_MINOR_VERSION,
                                    3,
                                    EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                    EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                    EGL_NONE};
    offscreen->display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    if (eglInitialize(offscreen->display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API))
        offscreen->context = eglCreateContext(offscreen->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted);
    if (offscreen->context != EGL_NO_CONTEXT &&
        eglMakeCurrent(offscreen->display, EGL_NO_SURFACE, EGL_NO_SURFACE, offscreen->context))
        return true;
    pt_close_offscreen(offscreen);
    return false;
}

static bool is_cuda_device(EGLDeviceEXT device, int gpu) {
    const PFNEGLQUERYDEVICEATTRIBEXTPROC query =
        (PFNEGLQUERYDEVICEATTRIBEXTPROC)eglGetProcAddress("eglQueryDeviceAttribEXT");
    EGLAttrib index = -1;
    return query != NULL && query(device, EGL_CUDA_DEVICE_NV, &index) && index == gpu;
}

pt_status pt_open_offscreen(const pt_sim_info *info, pt_offscreen *offscreen, pt_error *error) {
    const PFNEGLQUERYDEVICESEXTPROC list = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT devices[MOST_DEVICES];
    EGLint count = 0;
    *offscreen = (pt_offscreen){0};
    if (!check_address_space(error))
        return error->status;
    if (list == NULL || !list(MOST_DEVICES, devices, &count))
        count = 0;
    for (EGLint k = 0; info->backend == PT_BACKEND_CUDA && k < count; k++)
        if (is_cuda_device(devices[k], info->gpu) && start_on(devices[k], offscreen))
            return PT_OK;
    for (EGLint k = 0; k < count; k++)
        if (start_on(devices[k], offscreen))
            return PT_OK;
    return pt_status_of(
        PT_FAIL(error, PT_FAILED,
                "pictures need OpenGL 3.3 through EGL, and %s; install the GPU's OpenGL driver, or Mesa's "
                "(libegl-mesa0 and libgl1-mesa-dri), which needs no GPU",
                count > 0 ? "no device here has it" : "there is no EGL driver"),
        error);
}

void pt_close_offscreen(pt_offscreen *offscreen) {
    if (offscreen->context != EGL_NO_CONTEXT) {
        eglMakeCurrent(offscreen->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(offscreen->display, offscreen->context);
    }
    if (offscreen->display != EGL_NO_DISPLAY)
        eglTerminate(offscreen->display);
    *offscreen = (pt_offscreen){0};
}
