# Completion of clew for PowerShell. In $PROFILE: clew complete powershell | Out-String | Invoke-Expression
Register-ArgumentCompleter -Native -CommandName clew -ScriptBlock {
    param($current, $ast, $cursor)
    $words = @($ast.CommandElements | Select-Object -Skip 1 |
        Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { $_.Extent.Text })
    # Windows PowerShell drops an empty argument, so a space stands for it.
    $words += if ($current) { $current } else { ' ' }
    clew complete --words '--' @words 2>$null | ForEach-Object {
        $value, $description = $_ -split "`t", 2
        $typed = $value
        if ($value -notmatch '^[\w./:\\=-]+$') {
            $typed = "'" + [System.Management.Automation.Language.CodeGeneration]::EscapeSingleQuotedStringContent($value) + "'"
        }
        [System.Management.Automation.CompletionResult]::new($typed, "$value  $description", 'ParameterValue', "$value $description")
    }
}
