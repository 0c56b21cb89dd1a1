py.install_sources('__init__.py', 'tuned.py', subdir: '_mparith/limbs')

foreach name : [
  'cofactors', 'context', 'digits', 'divide', 'divide_long', 'divide_short', 'gcd', 'karatsuba',
  'lehmer', 'multiply', 'power', 'power_mod', 'radix', 'thresholds',
]
  py.extension_module(name, name + '.pyx', subdir: '_mparith/limbs', install: true,
                      include_directories: headers)
endforeach
