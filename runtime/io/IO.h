// The C interface between compiled programs and Braid's text input and output.
//
// A statement is a begin call, a call for each item, and `braidIoEnd`, all on
// one thread. It has its stream to itself meanwhile. Once an item has failed,
// later ones do nothing and return the same status.

#ifndef BRAID_RUNTIME_IO_IO_H
#define BRAID_RUNTIME_IO_IO_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum BraidIoStatus { BraidIoEndOfFile = -1, BraidIoSuccess, BraidIoError };

enum BraidIoFlag {
  /// The program takes the status, so a failure does not stop it.
  BraidIoHasStatus = 1,
  /// A failure is described on standard error even so.
  BraidIoReport = 2,
  /// The named file starts over.
  BraidIoRewind = 4,
  /// Without a path, a write goes to standard error.
  BraidIoStandardError = 8,
};

/// A number is described by its kind and its width in bits. Integers have 1, 8,
/// 16, 32 or 64 bits, and floats 16, 32 or 64.
enum BraidIoKind {
  BraidIoSigned,
  BraidIoUnsigned,
  BraidIoFloat,
  BraidIoBFloat
};

/// Begins a statement on the file `path`, or on a standard stream if that is
/// null. `file` and `line` are its source position.
void *braidIoBeginRead(const char *path, int32_t flags, const char *file,
                       int32_t line);
void *braidIoBeginWrite(const char *path, int32_t flags, const char *file,
                        int32_t line);

/// Transfers one number, which is in the low bits of a word. A read that fails
/// stores nothing.
int32_t braidIoReadScalar(void *statement, enum BraidIoKind kind, int32_t width,
                          uint64_t *bits);
int32_t braidIoWriteScalar(void *statement, enum BraidIoKind kind,
                           int32_t width, uint64_t bits);

/// Transfers an array in row-major order. `first` is its first element, and
/// `layout` holds `rank` sizes and then `rank` strides, counted in elements.
int32_t braidIoReadArray(void *statement, enum BraidIoKind kind, int32_t width,
                         void *first, int64_t rank, const int64_t *layout);
int32_t braidIoWriteArray(void *statement, enum BraidIoKind kind, int32_t width,
                          const void *first, int64_t rank,
                          const int64_t *layout);

/// Ends and frees a statement, and returns its status.
int32_t braidIoEnd(void *statement);

#ifdef __cplusplus
} // extern "C"
#endif

#endif // BRAID_RUNTIME_IO_IO_H
