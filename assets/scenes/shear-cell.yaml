# Sand is sheared between ribbed plates, under a set normal stress.
# Run it with --time 1. The lid's force acts on 0.005 m², so 50 N is 10 kPa.
domain: {min: [0, 0, 0], max: [0.1, 0.05, 0.12], periodic: [x, y]}
gravity: [0, 0, 0] # so that the stress is the same at every depth

materials:
  sand: {density: 2500, young: 1e8, poisson: 0.3, restitution: 0.3, friction: 0.5, rolling_friction: 0.1}
  steel: {young: rigid, restitution: 0.3, friction: 0.5}

walls:
  - name: lid
    material: steel
    mesh: {file: builtin:ribs.obj, scale: 0.001, rotate: {axis: [1, 0, 0], degrees: 180}, translate: [0, 0.05, 0.12]}
    motion: {servo: {direction: [0, 0, -1], force: 50, max_speed: 0.4}}
  - name: base
    material: steel
    mesh: {file: builtin:ribs.obj, scale: 0.001}
    motion: {translate: {velocity: [0.125, 0, 0]}, from: 0.2}

particles:
  - name: sample
    material: sand
    count: 2500
    diameter: {uniform: [0.004, 0.006]}
    fill: {box: {min: [0, 0, 0], max: [0.1, 0.05, 0.12]}}

results:
  - {name: normal stress, mean: lid_mean_fz, area: 0.005, factor: 0.001, from: 0.4, unit: kPa}
  - {name: shear over normal stress, mean: lid_mean_fx, over: lid_mean_fz, from: 0.4}

view: {target: [0.05, 0.025, 0.03], distance: 0.24, azimuth: -72, elevation: 14, color: vx, range: [0, 0.125]}
