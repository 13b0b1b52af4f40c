apiVersion: intentctl.dev/v1alpha1
kind: Recipe
metadata: {name: backup-then-migrate}
spec:
  provides: database.migrated
  version: 1.0.0
  description: Runs a backup Job and, only if it succeeds, a migration Job.
  phrases:
    - language: en
      text: "back up with {backup} and migrate with {migrate} in image {image} [, restoring with {restore}]"
    - language: zh-Hant
      text: "在映像 {image} 中以 {backup} 備份，再以 {migrate} 遷移[，以 {restore} 還原]"
    - language: zh-Hans
      text: "在镜像 {image} 中以 {backup} 备份，再以 {migrate} 迁移[，以 {restore} 还原]"
  keywords: [migrate, migration, database, schema, backup, 資料庫, 遷移, 備份, 数据库, 迁移, 备份]
  parameters:
    - {name: image, description: The image of every Job.}
    - {name: backup, description: The command that takes the backup., type: array}
    - {name: migrate, description: The command that migrates., type: array}
    - name: restore
      description: The command that undoes the migration. Without one, it is irreversible.
      type: array
      default: []
    - {name: env, description: The environment of every Job., type: array, default: []}
  goals:
    - id: backup
      outcome: job.completed
      keep: true
      inputs:
        image: ${{ params.image }}
        command: ${{ params.backup }}
        # Naming the migration gives each one a backup of its own.
        env: "${{ params.env + [{'name': 'BEFORE_MIGRATION', 'value': params.migrate.join(' ')}] }}"
    - id: migrate
      dependsOn: [backup]
      outcome: job.completed
      inputs:
        image: ${{ params.image }}
        command: ${{ params.migrate }}
        env: ${{ params.env }}
        compensation: >-
          ${{ size(params.restore) == 0 ? null
          : dyn({'image': params.image, 'command': params.restore, 'env': params.env}) }}
  outputs:
    backup: ${{ goals.backup.outputs }}
    migration: ${{ goals.migrate.outputs }}
