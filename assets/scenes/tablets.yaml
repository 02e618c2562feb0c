# Biconvex tablets tumble in a coating drum, whose baffles mix them.
# Each is a rigid clump of spheres, fitted to a mesh. As the two halves mix, bed_lacey in stats.csv rises towards 1.
domain: {min: [-0.08, 0, -0.08], max: [0.08, 0.06, 0.08], periodic: [y]} # a slice of a long drum

materials:
  core: {density: 1300, young: 1e6, poisson: 0.3, restitution: 0.5, friction: 0.4}
  steel: {young: rigid, restitution: 0.5, friction: 0.5}

shapes:
  tablet: {mesh: {file: builtin:tablet.obj, scale: 0.012}, count: 20} # 12 mm across

walls:
  - name: drum
    material: steel
    cylinder: {from: [0, -0.01, 0], to: [0, 0.07, 0], radius: 0.075}
    motion: {rotate: {point: [0, 0, 0], axis: [0, 1, 0], rpm: 25}}
  - {name: baffle1, material: steel, with: drum, box: {min: [0.06, -0.01, -0.001], max: [0.075, 0.07, 0.001]}}
  - {name: baffle2, material: steel, with: drum, box: {min: [-0.001, -0.01, 0.06], max: [0.001, 0.07, 0.075]}}
  - {name: baffle3, material: steel, with: drum, box: {min: [-0.075, -0.01, -0.001], max: [-0.06, 0.07, 0.001]}}
  - {name: baffle4, material: steel, with: drum, box: {min: [-0.001, -0.01, -0.075], max: [0.001, 0.07, -0.06]}}

particles:
  - &half
    name: lower
    material: core
    shape: tablet
    count: 220
    fill: {box: {min: [-0.075, 0, -0.075], max: [0.075, 0.06, 0]}}
    inside: drum
  - {<<: *half, name: upper, fill: {box: {min: [-0.075, 0, 0], max: [0.075, 0.06, 0.075]}}}

probes:
  - {name: bed, mixing: {of: upper, cell: 0.03}}

view: {target: [0, 0.03, -0.002], distance: 0.35, azimuth: -78, elevation: 10, color: group}
