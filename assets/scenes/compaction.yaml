# A powder is pressed in a die, and the cake that it makes is then crushed with no die around it.
# Run it with --time 0.5. The punch acts on 0.001 m², so its 100 N are 100 kPa.
# To press harder: --set walls.punch.motion.servo.force=200
domain: {min: [-0.06, -0.06, -0.005], max: [0.06, 0.06, 0.115]}
contact: {model: plastic}

materials:
  # Each grain stands for a soft lump of fine limestone. The harder a contact is pressed, the more it sticks.
  powder:
    {density: 2700, stiffness: 4e5, exponent: 1.5, plasticity: 0.9, adhesive_stiffness: 8e4,
     restitution: 0.3, friction: 0.5, rolling_friction: 0.1}
  steel: {stiffness: 1.6e6, plasticity: 0.9, restitution: 0.3, friction: 0.3}
  oiled: {stiffness: 1.6e6, plasticity: 0.9, restitution: 0.3, friction: 0, rolling_friction: 0}

pairs: # the cake does not stick to the tools
  - {between: [powder, steel], adhesive_stiffness: 0}
  - {between: [powder, oiled], adhesive_stiffness: 0}

walls:
  - {name: table, material: steel, box: {min: [-0.055, -0.055, 0], max: [0.055, 0.055, 0.112]}}
  - {name: die, material: oiled, cylinder: {from: [0, 0, 0], to: [0, 0, 0.11], radius: 0.01784}, until: 0.22}
  - name: punch
    material: steel
    disk: {center: [0, 0, 0.11], normal: [0, 0, -1], radius: 0.03}
    motion:
      - {servo: {direction: [0, 0, -1], force: 100, max_speed: 0.5}, until: 0.16}
      # It lifts off, the die goes, and it comes down again.
      - {translate: {velocity: [[0.22, [0, 0, 0.06]], [0.22, [0, 0, -0.04]]]}, from: 0.16, until: 0.5}

particles:
  - name: sample
    material: powder
    count: 3000
    diameter: {uniform: [0.0023, 0.0031]}
    fill: {cylinder: {from: [0, 0, 0], to: [0, 0, 0.11], radius: 0.01784}}

results:
  - &stress {name: pressing stress, peak: punch_mean_fz, area: 0.001, factor: 0.001, every: 0.004, unit: kPa}
  - {<<: *stress, name: unconfined strength, from: 0.22,
     once: punch_mean_fz < 1, reason: the cake sprang back further than the punch lifted}

view: {target: [0, 0, 0.028], distance: 0.17, elevation: 14, color: layer}
