py.install_sources('__init__.py', subdir: '_mparith/ntheory')

foreach name : [
  'divisors',
  'modular',
  'modulus',
  'primes',
  'roots',
  'symbols',
]
  py.extension_module(name, name + '.pyx', subdir: '_mparith/ntheory', install: true,
                      include_directories: headers)
endforeach
