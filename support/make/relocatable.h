// SPDX-License-Identifier: MIT-0
// hip-cc includes this first in relocatable device code. Clang's new offload driver leaves nothing
// in an object that asks for a device link, so without one the program would lack its kernels.
#if defined(HIPSHIFT_OBJECT) && !defined(__HIP_DEVICE_COMPILE__) &&                                \
    (__clang_major__ >= 23 || defined(HIPSHIFT_NEW_DRIVER))
// Only a device link defines the first symbol. The second makes the linker take the device link of
// this very object out of an archive.
__asm__(".pushsection .data.hipshift_device_link,\"awR\"\n"
        ".hidden __hipshift_device_link\n"
        ".quad __hipshift_device_link\n"
        ".popsection\n"
        ".globl " HIPSHIFT_OBJECT "\n"
        ".hidden " HIPSHIFT_OBJECT "\n");
#endif
