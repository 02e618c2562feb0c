# The scene as run by particles 0.2.0, with its defaults filled in.
# To be resumed only with:
#   start 6bbb855ce6233f30 at step 0
#   --format vtp
#   --frame-every 200
#   --stats-every 200
domain: {min: [-0.1, -0.1, -0.1], max: [0.1, 0.1, 0.1], periodic: []}
replicate: [1, 1, 1]
gravity: [0, 0, 0]
dt: 1.0e-05
seed: 1
contact: {model: hertz, clamp: false}
materials:
  "sand": {density: 2500, young: 10000000, poisson: 0.3, restitution: 0.5, tangential_damping: 0, friction: 0.5, rolling_friction: 0, rolling_damping: 0, surface_energy: 0}
pairs: []
# sand on sand: effective_young 5.49451e+06, effective_shear 1.13122e+06, restitution 0.5, tangential_damping 0, friction 0.5
walls: []
particles:
  - name: "left"
    material: "sand"
    radius: 0.001
    positions:
      - [-0.01, 0, 0]
    velocity: [0, 0, 1]
    spin: [0, 5, 0]
    random_velocity: 0
    frozen: false
  - name: "right"
    material: "sand"
    radius: 0.002
    positions:
      - [0.01, 0, 0]
    velocity: [0, 0, 0]
    spin: [0, 0, 0]
    random_velocity: 0
    frozen: true
