py.install_sources('__init__.py', 'parts.py', subdir: '_mparith/words')
foreach name : ['arrays', 'scalar']
  py.extension_module(name, name + '.pyx', subdir: '_mparith/words', install: true)
endforeach
