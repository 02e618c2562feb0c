# A job for `python -m particles_dem calibrate`: a sand, from its angle of repose and bulk density.
scene: repose
time: 2
set:
  materials.sand.density: 2650
fit:
  materials.sand.friction: [0.1, 0.9]
  materials.sand.rolling_friction: [0.01, 0.5]
targets:
  angle of repose: 27
  bulk density: 1470
