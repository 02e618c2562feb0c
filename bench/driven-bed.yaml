# A million grains under a servo lid, with a loaded mesh body ploughing through them.
domain: {min: [0, 0, -0.002], max: [0.2, 0.2, 0.045], periodic: [x, y]}
dt: 8e-6
materials:
  sand: {density: 2500, young: 1e7, poisson: 0.3, restitution: 0.5, friction: 0.5}
walls:
  - {name: floor, plane: {point: [0, 0, 0], normal: [0, 0, 1]}}
  - name: lid
    plane: {point: [0, 0, 0.0421], normal: [0, 0, -1]}
    motion: {servo: {direction: [0, 0, -1], force: 20, max_speed: 0.15}}
  - name: blade
    mesh: {file: builtin:blade.stl, scale: 0.00017, translate: [0.1, 0.1, 0]}
    body:
      mass: 0.05
      inertia: [1e-5, 1e-5, 1e-5]
      force: [3, 0, 0]
      torque: [0, 0, 0.02]
      damping: {x: 20, rz: 0.003}
      limits: {z: [0, 0.001], rx: [-2, 2], ry: [-2, 2]}
particles:
  - {name: grains, count: 1000000, diameter: {uniform: [0.0009, 0.0011]}, fill: {box: {min: [0, 0, 0], max: [0.2, 0.2, 0.042]}}}
