py.install_sources('__init__.py', 'tuned.py', subdir: '_mparith/limbs')

foreach name : [
  'cofactors',
  'context',
  'digits',
  'divide',
  'divide_long',
  'divide_newton',
  'divide_short',
  'fft',
  'gcd',
  'half_gcd',
  'karatsuba',
  'lehmer',
  'multiplier',
  'multiply',
  'ntt',
  'ntt_primes',
  'parallel',
  'power',
  'power_mod',
  'radix',
  'ring',
  'sieve',
  'square_root',
  'thresholds',
  'transform',
  'twiddles',
]
  py.extension_module(name, name + '.pyx', subdir: '_mparith/limbs', install: true,
                      include_directories: headers)
endforeach
