py.install_sources('__init__.py', 'word.pxd', subdir: '_mparith/bits')
