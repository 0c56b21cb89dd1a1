project(
  'mparith', 'c', 'cython',
  version: '0.1.0',
  meson_version: '>=1.3',
  default_options: ['buildtype=release', 'c_std=gnu11'],
)

py = import('python').find_installation(pure: false)
cc = meson.get_compiler('c')

if cc.get_argument_syntax() != 'gcc'
  error('mparith needs GCC or Clang, for their vector extensions')
endif
if host_machine.endian() != 'little' or cc.sizeof('void *') != 8
  error('mparith needs a 64-bit little-endian processor')
endif

add_project_arguments(
  '-3', '-I', meson.project_source_root() / 'src',
  '-X', ','.join(
    'annotation_typing=False', 'auto_pickle=False', 'binding=False', 'boundscheck=False',
    'cdivision=True', 'embedsignature=True', 'embedsignature.format=clinic',
    'initializedcheck=False', 'wraparound=False',
  ),
  language: 'cython',
)

add_project_arguments(
  '-DMPARITH_VERSION="@0@"'.format(meson.project_version()),
  '-DMPARITH_PURE32=@0@'.format(get_option('pure32').to_int()),
  '-DMPARITH_CHECKED=@0@'.format(get_option('checked').to_int()),
  # Compressed strings would make every import load a decompressor.
  '-DCYTHON_COMPRESS_STRINGS=0',
  # `inline` in our source means it: most such functions are a few instructions long.
  '-DCYTHON_INLINE=inline __attribute__((always_inline))',
  # Error bounds count each rounding, so the compiler may neither fuse nor reorder.
  '-ffp-contract=off', '-fno-fast-math',
  '-fno-strict-aliasing',
  cc.get_supported_arguments('-fno-plt', '-Wno-unused-function'),
  language: 'c',
)

if '@0@'.format(py.get_variable('Py_GIL_DISABLED', '0')) == '1'
  add_project_arguments('-DCYTHON_FREETHREADING_COMPATIBLE=1', language: 'c')
endif

install_subdir('mparith', install_dir: py.get_install_dir(), exclude_directories: '__pycache__')
subdir('src/_mparith')
