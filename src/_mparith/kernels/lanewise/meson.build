py.install_sources('__init__.py', subdir: '_mparith/kernels/lanewise')

# select.pyx tests for these same features.
instruction_sets = {'portable': []}
if tuned_x86
  avx2 = ['-mavx2', '-mfma', '-mbmi', '-mbmi2']
  avx512 = ['-mavx512f', '-mavx512dq', '-mavx512bw', '-mavx512vl', '-mavx512vbmi', '-mavx512ifma']
  instruction_sets += {'avx2': avx2, 'avx512': avx2 + avx512}
endif

# Loops over a constant radix must unroll, for their arrays to live in registers.
unroll_fixed_loops = cc.get_supported_arguments('--param=max-completely-peeled-insns=4000')

# ChaCha has more values than AVX2 has registers, and spills less when scheduled with that in mind.
job_flags = {'chacha': cc.get_supported_arguments('-fschedule-insns', '-fsched-pressure')}
# A loop of one vector a turn runs at the mercy of where its code happens to lie.
job_flags += {'linear': ['-funroll-loops']}

jobs = [
  'batch',
  'chacha',
  'fft',
  'linear',
  'ntt',
  'scale',
  'words',
]

foreach job : jobs
  foreach set, flags : instruction_sets
    name = f'@job@_@set@'
    py.extension_module(
      name, job + '.pyx',
      cython_args: ['--module-name', '_mparith.kernels.lanewise.' + name],
      c_args: flags + explicit_vectors_only + unroll_fixed_loops + job_flags.get(job, []),
      include_directories: headers,
      subdir: '_mparith/kernels/lanewise', install: true,
    )
  endforeach
endforeach
