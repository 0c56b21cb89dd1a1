py.install_sources('__init__.py', 'rational_text.py', subdir: '_mparith/ntheory')

foreach name : [
  'congruences',
  'counting',
  'divisors',
  'modular',
  'modulus',
  'primes',
  'rational',
  'ratios',
  'roots',
  'symbols',
  'totals',
]
  py.extension_module(name, name + '.pyx', subdir: '_mparith/ntheory', install: true,
                      include_directories: headers)
endforeach
