foreach folder, name : {'modular': 'groups', 'primes': 'bulk'}
  py.install_sources('..' / folder / '__init__.py', subdir: '_mparith/limbs' / folder)
  py.extension_module(name, '..' / folder / name + '.pyx', subdir: '_mparith/limbs' / folder,
                      kwargs: module, c_args: no_cloning + explicit_vectors_only)
endforeach
