py.install_sources('__init__.py', 'contexts.py', 'conventions.py', 'extras.py', 'metadata.py',
                   'predicates.py', subdir: '_mparith/compat')

foreach name : ['arithmetic', 'binary', 'fields', 'mutable', 'ntheory', 'operands', 'operators',
                'pseudoprimes', 'text', 'types']
  py.extension_module(name, name + '.pyx', subdir: '_mparith/compat', install: true,
                      include_directories: headers)
endforeach
