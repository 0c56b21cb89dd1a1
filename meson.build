project(
  'mparith', 'c', 'cython',
  version: '0.1.0',
  meson_version: '>=1.3',
  default_options: ['buildtype=release', 'c_std=gnu11', 'warning_level=0'],
)

py = import('python').find_installation(pure: false)
cc = meson.get_compiler('c')

if cc.get_argument_syntax() != 'gcc'
  error('mparith needs GCC or Clang, for their vector extensions')
endif
if host_machine.endian() != 'little' or cc.sizeof('void *') != 8
  error('mparith needs a 64-bit little-endian processor')
endif

cython = meson.get_compiler('cython').cmd_array()
cython_args = [
  '-3', '-I', meson.project_source_root() / 'src',
  '-X', ','.join(
    'annotation_typing=False', 'auto_pickle=False', 'binding=False', 'boundscheck=False',
    'cdivision=True', 'embedsignature=True', 'embedsignature.format=clinic',
    'emit_code_comments=False', 'initializedcheck=False', 'wraparound=False',
  ),
]
add_project_arguments(cython_args, language: 'cython')

add_project_arguments(
  '-DMPARITH_VERSION="@0@"'.format(meson.project_version()),
  '-DMPARITH_PURE32=@0@'.format(get_option('pure32').to_int()),
  '-DMPARITH_MODEL=@0@'.format(get_option('model').to_int()),
  '-DMPARITH_CHECKED=@0@'.format(get_option('checked').to_int()),
  # Compressed strings would make every import load a decompressor.
  '-DCYTHON_COMPRESS_STRINGS=0',
  '-DNPY_NO_DEPRECATED_API=NPY_1_7_API_VERSION',
  cc.get_supported_arguments('-fno-plt', '-Wno-unused-function'),
  language: 'c',
)

# Flags that results depend on. A dependency's come after the builder's CFLAGS, and so prevail.
# Error bounds count each rounding, so the compiler may neither fuse nor reorder.
no_fast_math = ['-fno-fast-math', '-fno-unsafe-math-optimizations']
exact = declare_dependency(
  compile_args: no_fast_math + ['-ffp-contract=off', '-fno-strict-aliasing'],
  # Otherwise the linker adds code that makes the whole process flush tiny numbers to zero.
  link_args: no_fast_math + '-O3',
)

# Only for inline accessors and struct layouts: nothing links to NumPy.
numpy_headers = run_command(py, '-c', 'import numpy; print(numpy.get_include())', check: true)
numpy = declare_dependency(compile_args: '-isystem' + numpy_headers.stdout().strip())

if '@0@'.format(py.get_variable('Py_GIL_DISABLED', '0')) == '1'
  add_project_arguments('-DCYTHON_FREETHREADING_COMPATIBLE=1', language: 'c')
endif

install_subdir('mparith', install_dir: py.get_install_dir(), exclude_directories: '__pycache__')
subdir('src/_mparith')
