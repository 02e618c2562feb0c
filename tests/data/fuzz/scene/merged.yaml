%YAML 1.1
---
domain: &all {min: [−0.02, -0.02, -0.02], max: [0.02,0.02,0.02]}
materials:
  sand: &sand {<<: &dry {restitution: 0.5, friction: 0.5}, density: 2500, young: 1e7, poisson: 0.3}
  &name "grès": {<<: [{friction: 0.8}, *dry, *sand]}
walls:
  - {material: *name, box: *all}
  - {material: sand, mesh: {file: builtin:blade.stl, scale: 0.0002}, from: 1}
particles:
  - {material: sand, radius: 0.001, positions: [&one [0, 0, 0.01], [0,0, -0.01]], velocity: *one}
...
