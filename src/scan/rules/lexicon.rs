//! What marks a word as Portuguese or Spanish. Words come here in lower case, without accents.

use std::collections::HashSet;
use std::sync::LazyLock;

/// Programming words with no English reading, which rules out `remover`, `modulo` and `valor`.
/// Business nouns are left out: a domain keeps its own language. Plurals in `-s` and `-es` are implied.
const NOUNS: &str = "
    ajudante almacenamiento armazenamento archivo arquivo atributo autenticacion biblioteca botao botoes boton
    busca busqueda cabecalho cabecera cadastro caminho campo carpeta chave coluna columna componente
    conexao conexion conexoes consulta contador contrasena controlador dados datos diretorio directorio entidad
    entidade entrada erro estilo evento excecao ferramenta fichero ficheiro filtro formulario funcao funcion
    funcoes gerenciador herramienta imagem imagens janela linha listado manejador mensagem mensagens mensaje
    metodo modelo nombre nome objeto opcion pagina pantalla parametro permiso permissao pesquisa peticion
    quantidade cantidad registro relatorio repositorio requisicao resposta respuesta resultado rodape rotas ruta saida
    salida senha servicio servico servidor sesion sessao solicitud tabela tamanho tamano tarea tarefa tela texto
    tipo usuario utilidad utilitario validador variavel ventana";

const VERBS: &str = "
    abrir actualizar adicionar agregar alterar analisar analizar anadir apagar atualizar autenticar baixar borrar
    buscar cadastrar calcular cancelar cargar carregar cerrar comprobar conectar configurar consultar convertir copiar
    crear criar deletar descargar desconectar editar ejecutar eliminar encontrar enviar escrever escribir excluir
    executar exibir exportar fechar filtrar finalizar formatar formatear generar gerar gravar guardar importar
    imprimir iniciar inicializar inserir insertar limpar limpiar listar mostrar montar modificar obtener obter ocultar
    ordenar pegar pesquisar preencher procesar processar procurar receber recibir renderizar retornar salvar
    seleccionar selecionar tratar validar verificar";

pub fn is_foreign(word: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> =
        LazyLock::new(|| NOUNS.split_whitespace().chain(VERBS.split_whitespace()).collect());
    let singular = word.strip_suffix('s').unwrap_or(word);
    let after_consonant = singular.strip_suffix('e').filter(|stem| singular != word && stem.ends_with(['r', 'n', 'd']));
    [Some(word), (singular != word).then_some(singular), after_consonant]
        .into_iter()
        .flatten()
        .any(|word| WORDS.contains(word))
}

/// Whether `middle` is a Portuguese connective here. Most have another reading (`do`, `dos`, `com`, `sem`, `de`),
/// so the words around it must have the right sound.
pub fn joins(before: &str, middle: &str, after: &str) -> bool {
    match middle {
        "por" | "pelo" | "pela" => before.len() > 2 && after.len() > 1,
        "de" | "da" | "das" | "para" => {
            sounds_portuguese(before) && after.len() > 2 || sounds_portuguese(after) && before.len() > 2
        }
        "do" | "dos" | "com" | "sem" | "em" | "ao" | "na" | "nas" | "nos" => {
            sounds_portuguese(after) && is_spelt_portuguese(before)
        }
        _ => false,
    }
}

fn is_spelt_portuguese(word: &str) -> bool {
    word.len() > 2
        && word.bytes().all(|byte| byte.is_ascii_lowercase() && !b"kwy".contains(&byte))
        && word.ends_with(['a', 'e', 'o', 's', 'l', 'r', 'm', 'z'])
        && !["th", "sh", "ph", "ll", "tt", "ff", "ee", "oo", "mm"].iter().any(|pair| word.contains(pair))
}

fn sounds_portuguese(word: &str) -> bool {
    const ENGLISH: &[&str] = &[
        "data", "info", "meta", "schema", "extra", "auto", "macro", "zero", "proto", "area", "delta", "media", "video",
        "audio", "undo", "redo", "into", "lambda", "java", "repo", "demo", "memo",
    ];
    let singular = word.strip_suffix('s').unwrap_or(word);
    singular.len() > 3
        && is_spelt_portuguese(word)
        && !ENGLISH.contains(&singular)
        && ["a", "o", "nte", "dade", "gem"].iter().any(|ending| singular.ends_with(ending))
}

pub fn has_foreign_ending(word: &str) -> bool {
    /// Each with the shortest word that it counts in.
    const ENDINGS: &[(&str, usize)] = &[
        ("cao", 6),
        ("coes", 6),
        ("agem", 6),
        ("dade", 7),
        ("encia", 7),
        ("ancia", 7),
        ("eiro", 7),
        ("mento", 8),
        ("ador", 8),
    ];
    const ENGLISH: &[&str] = &[
        "curacao",
        "stratagem",
        "valencia",
        "janeiro",
        "sacramento",
        "ambassador",
        "salvador",
        "labrador",
        "cruzeiro",
    ];
    let singular = word.strip_suffix('s').filter(|_| !word.ends_with("coes")).unwrap_or(word);
    ENDINGS.iter().any(|&(ending, shortest)| singular.len() >= shortest && singular.ends_with(ending))
        && !ENGLISH.contains(&singular)
}
