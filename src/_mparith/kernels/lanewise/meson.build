py.install_sources('__init__.py', subdir: '_mparith/kernels/lanewise')

# select.pxi tests for these same features.
instruction_sets = {'portable': []}
if tuned_x86
  avx2 = ['-mavx2', '-mfma', '-mbmi', '-mbmi2']
  avx512 = ['-mavx512f', '-mavx512dq', '-mavx512bw', '-mavx512vl', '-mavx512vbmi', '-mavx512ifma']
  instruction_sets += {'avx2': avx2 + ['-DLANES=4'], 'avx512': avx2 + avx512 + ['-DLANES=8']}
endif
if get_option('model')
  instruction_sets += {'avx512': [
    '-I' + meson.current_source_dir() / '../model', '-DLANES=8', '-Wno-psabi',
    '-Werror=implicit-function-declaration',
  ]}
endif

# Loops over a constant radix must unroll, for their arrays to live in registers.
unroll_fixed_loops = cc.get_supported_arguments('--param=max-completely-peeled-insns=4000')

# ChaCha has more values than AVX2 has registers, and spills less when scheduled with that in mind.
job_flags = {'chacha': cc.get_supported_arguments('-fschedule-insns', '-fsched-pressure')}
# A loop of one vector a turn runs at the mercy of where its code happens to lie.
job_flags += {'linear': ['-funroll-loops']}
# Sums that belong in registers must be neither cleared by memset, regrouped nor put off.
job_flags += {'digits': cc.get_supported_arguments('-fno-tree-loop-distribute-patterns',
                                                   '-fno-tree-reassoc', '-fno-tree-ter')}

# Cython translates each source once, and C compiles it for each set.
foreach job : ['chacha', 'common', 'digits', 'linear', 'items', 'matrix', 'factor', 'sieve']
  source = custom_target(
    input: job + '.pyx', output: job + '.c', depfile: job + '.c.dep',
    command: [cython, cython_args, '--depfile', '@INPUT@', '-o', '@OUTPUT@'],
  )
  foreach set, flags : instruction_sets
    py.extension_module(
      f'@job@_@set@', source,
      c_args: [f'-DPyInit_@job@=PyInit_@job@_@set@', flags, explicit_vectors_only,
               forced_inline, unroll_fixed_loops, job_flags.get(job, [])],
      subdir: '_mparith/kernels/lanewise', kwargs: module,
    )
  endforeach
endforeach
