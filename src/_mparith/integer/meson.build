py.install_sources('__init__.py', 'hooks.py', subdir: '_mparith/integer')

foreach name : [
  'arithmetic', 'bitwise', 'call', 'floats', 'foreign', 'formatting', 'integer', 'kinds', 'numerals',
  'octets', 'operators', 'powers', 'pyint', 'settings', 'storage', 'text',
]
  py.extension_module(name, name + '.pyx', subdir: '_mparith/integer', install: true,
                      include_directories: headers,
                      c_args: name == 'bitwise' ? explicit_vectors_only : [])
endforeach
