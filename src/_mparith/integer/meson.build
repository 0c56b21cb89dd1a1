py.install_sources('__init__.py', subdir: '_mparith/integer')

foreach name : [
  'arithmetic', 'bitwise', 'call', 'floats', 'foreign', 'formatting', 'integer', 'kinds', 'octets',
  'operators', 'powers', 'pyint', 'settings', 'storage', 'text',
]
  py.extension_module(name, name + '.pyx', subdir: '_mparith/integer', install: true,
                      include_directories: headers,
                      c_args: name == 'bitwise' ? explicit_vectors_only : [])
endforeach
