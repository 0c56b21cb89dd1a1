py.install_sources('__init__.py', 'rational_text.py', subdir: '_mparith/ntheory')

foreach name : [
  'congruences',
  'counting',
  'divisors',
  'factors',
  'modular',
  'modulus',
  'primes',
  'rational',
  'rational_parse',
  'ratios',
  'residues',
  'roots',
  'rounding',
  'splitting',
  'symbols',
  'totals',
]
  py.extension_module(name, name + '.pyx', subdir: '_mparith/ntheory', install: true,
                      include_directories: headers)
endforeach
