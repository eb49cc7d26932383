id: kiln-main
name: 'Kiln: it''s too hot'
user_named: true
cwd: /work/kiln
branch: glaze
