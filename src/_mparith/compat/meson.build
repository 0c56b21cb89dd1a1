py.install_sources('__init__.py', 'extras.py', 'text.py', subdir: '_mparith/compat')

foreach name : ['arithmetic', 'binary', 'ntheory', 'pseudoprimes', 'types']
  py.extension_module(name, name + '.pyx', subdir: '_mparith/compat', install: true,
                      include_directories: headers)
endforeach
